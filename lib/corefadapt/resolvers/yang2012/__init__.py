"""The adaptive ensemble of Yang et al. (2012), and the ensembles it is compared with."""
