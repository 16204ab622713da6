import type { Identity } from '../../types/request.ts';

export interface ConsoleTables {
  /** `hash` is the SHA-256 of a link's code, or of a session's cookie. */
  consoleKeys: Identity & { hash: string; kind: 'link' | 'session'; expiresAt: Date };
  /** `person` is who judged the answer. */
  feedback: Identity & { taskId: string; helpful: boolean; givenAt: Date };
}
