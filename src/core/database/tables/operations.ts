/** While a workspace has a row, its latest config had rules, and Errand does not start without a config. */
export interface ConfigRulesTable {
  workspace: string;
  path: string;
  sections: string[];
}

export interface OperationTables {
  configRules: ConfigRulesTable;
}
