"""The resolvers, the protocol that they follow, and the model that holds a trained one."""
