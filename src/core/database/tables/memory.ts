export interface FactsTable {
  id: string;
  workspace: string;
  owner: string;
  author: string;
  text: string;
  fingerprint: string;
  search: string;
  statedAt: Date;
}

export interface MemoryTables {
  facts: FactsTable;
}
