import type { TokenScope } from '../../types/token-scope.ts';

export interface TokensTable {
  /** SHA-256 of the secret, which is stored nowhere. */
  hash: string;
  id: string;
  workspace: string;
  person: string;
  name: string;
  scopes: TokenScope[];
  /** Null if it never does. */
  expiresAt: Date | null;
  createdAt: Date;
  lastUsedAt: Date | null;
  revokedAt: Date | null;
}

export interface TokenTables {
  tokens: TokensTable;
}
