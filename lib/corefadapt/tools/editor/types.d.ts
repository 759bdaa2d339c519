// What the page's modules share. Places count words, never characters, and leave out their end.

type Span = [start: number, end: number];

/** Some words. Only a discontinuous mention has `pieces`. */
interface Extent {
  start: number;
  end: number;
  pieces?: Span[];
}

/** What is selected: the mention with this extent if there is one, unless `bare`, or else words. */
interface Place extends Extent {
  bare?: boolean;
  /** Whether it was selected from its last word to its first. */
  backwards?: boolean;
  /** The number of the dispute that was stepped to, since several may share their words. */
  dispute?: number;
}

/** The model's probability for its own choice, and the key of a mention in the next best chain. */
interface Doubt {
  chance: number;
  rival?: string;
}

/** A chain is known by the number that is shown. Below zero, it is one mention and shows none. */
interface Mention extends Extent {
  chain: number;
  minimal?: Span;
  optional?: boolean;
  doubt?: Doubt;
}

interface About {
  name: string;
  type: string;
}

/** All that can be edited in a document. An edit makes a new one. Mentions are in reading order. */
interface Labelling {
  readonly mentions: readonly Mention[];
  readonly about: Readonly<Record<number, About>>;
  readonly done: boolean;
  /** Whether it began as a model's draft, if that is known. It goes where the work goes. */
  readonly drafted?: boolean;
  /** The side that was taken in each settled dispute. The browser keeps it, and no file does. */
  readonly taken?: Readonly<Record<string, number>>;
}

/** One labelling's way with some mentions: their first one's span, and those whose chain they are in. */
interface Side {
  extent: Extent;
  partners: Extent[][];
  about: About;
}

/** A choice between two labellings. Each mention is known by its span in either. */
interface Dispute {
  kind: "missing" | "extra" | "boundary" | "split" | "merged" | "link";
  mentions: Extent[][];
  sides: (Side | null)[];
  /** Shared by the mentions of an entity that only one side marks. */
  entity?: string;
}

/** A line of a `.jsonl` file. Its spans include their last word. */
interface DocumentRecord {
  doc_key: string;
  sentences: string[][];
  clusters: Span[][];
  mention_details?: { mention: Span; pieces?: Span[]; minimal?: Span; optional?: boolean }[];
  cluster_types?: string[];
  cluster_names?: string[];
  word_offsets?: Span[];
  cluster_offsets?: Span[][];
  done?: boolean;
  drafted?: boolean;
}

/** A sentence, or part of a very long one. */
interface Row extends Extent {
  speaker: string;
  opens_paragraph: boolean;
}

/** A document as the page was given it. `spaces` has what is printed before each word. */
interface Source {
  record: DocumentRecord;
  digest: string;
  words: string[];
  spaces: string[];
  rows: Row[];
  doubts: { mention: Span; chance: number; rival: Span | null }[];
  disputes: Dispute[];
}

/** What `page.py` puts in the page. */
interface PageData {
  documents: Omit<Source, "words">[];
  digest: string;
  file_name: string;
  /** The names of the two labellings that the page settles, if it does. */
  sides: string[];
  types: string[];
  guidelines: string;
  drops_singletons: boolean;
  hues: number[];
}

/** Something that a key or a button does. */
interface Command {
  does: string;
  keys: string[];
  run(): void;
  /** What stops it now, if anything does. */
  obstacle?(): string | false;
}
