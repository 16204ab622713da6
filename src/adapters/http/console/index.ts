import { z } from 'zod';
import type { Viewer } from '../../../console/contract.ts';
import { savedEvals } from '../../../dev/evals/saved.ts';
import { endSession } from '../../../features/console/keys.ts';
import { type Handler, HttpError, type Routes } from '../listener.ts';
import type { HttpParts } from '../parts.ts';
import { editDraft, resolveConflict, restoreDraft } from './change-draft.ts';
import { listDrafts, readDraft, readVersion } from './drafts.ts';
import { checked, type Endpoint, serve } from './endpoint.ts';
import { protect, sendAsset, sendDoor, sendTrouble } from './pages.ts';
import { readRegistry } from './registry.ts';
import { consolePath, enter, sessionOf, setCookie } from './session.ts';
import { statsOf } from './stats/index.ts';
import { lastDays } from './stats/period.ts';
import { actOnTask, listTasks, readTask } from './tasks.ts';

const periodSchema = z.object({ days: z.coerce.number().int().min(1).max(90).default(30) });

const readViewer: Endpoint = async ({ desk }, { who, scope }): Promise<Viewer> => {
  const { name, zone, language } = await desk.people.load(who);
  return { name, zone, language, admin: scope.person === null };
};

const readStats: Endpoint = async ({ db, clock, desk }, { who, scope, given }) => {
  const { days } = checked(periodSchema, given);
  return statsOf(db, scope, lastDays(days, clock.now(), (await desk.people.load(who)).zone));
};

const signOut: Endpoint = async ({ db, publicUrl }, { secret, response }) => {
  await endSession(db, secret);
  setCookie(response, publicUrl(), null);
  return {};
};

const ENDPOINTS: Record<string, Endpoint> = {
  'GET /console/api/me': readViewer,
  'POST /console/api/sign-out': signOut,
  'GET /console/api/stats': readStats,
  'GET /console/api/tasks': listTasks,
  'GET /console/api/tasks/:id': readTask,
  'POST /console/api/tasks/:id/cancel': actOnTask('cancel'),
  'POST /console/api/tasks/:id/retry': actOnTask('retry'),
  'GET /console/api/drafts': listDrafts,
  'GET /console/api/drafts/:number': readDraft,
  'GET /console/api/drafts/:number/versions/:version': readVersion,
  'POST /console/api/drafts/:number/edit': editDraft,
  'POST /console/api/drafts/:number/restore': restoreDraft,
  'POST /console/api/drafts/:number/resolve': resolveConflict,
  'GET /console/api/registry': readRegistry,
  'GET /console/api/evals': ({ home }) => savedEvals(home),
};

export function consoleRoutes(parts: HttpParts): Routes {
  const page: Handler = async (request, response) => {
    protect(response);
    try {
      await sessionOf(parts, request);
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      if (error.status === 503) return sendTrouble(response, error);
      return sendDoor(response, error.status === 401 ? 'signedOut' : 'barred');
    }
    // The page's addresses are relative, and would not hold under a further slash.
    if (!request.url?.startsWith('/console/')) return sendAsset(response, 'index.html');
    response.writeHead(303, { location: consolePath(parts.publicUrl()) }).end();
  };
  return {
    'GET /console': page,
    'GET /console/': page,
    'GET /console/enter/:code': enter(parts),
    'POST /console/enter/:code': enter(parts),
    'GET /console/assets/:name': async (request, response, { name = '' }) => {
      protect(response);
      await sessionOf(parts, request);
      await sendAsset(response, name);
    },
    ...Object.fromEntries(Object.entries(ENDPOINTS).map(([route, endpoint]) => [route, serve(parts, endpoint)])),
  };
}
