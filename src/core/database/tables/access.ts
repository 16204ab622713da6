/** While a workspace has a row, it makes no outside write. */
export interface FreezesTable {
  workspace: string;
  person: string;
  reason: string;
  since: Date;
}

export interface AccessTables {
  freezes: FreezesTable;
}
