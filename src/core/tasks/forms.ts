import type { Access } from '../access/access.ts';
import type { PeopleIn } from '../access/people-in.ts';
import type { Clock } from '../clock.ts';
import type { Db } from '../database/schema.ts';
import { Refusal } from '../errors.ts';
import type { Logger } from '../logger.ts';
import { readOnlyScope } from '../tools/reader.ts';
import type { CallTool } from '../tools/scope.ts';
import { saveTraces, type TraceRow, traceRow } from '../traces/trace.ts';
import type { Visitor } from '../types/person.ts';
import type { Origin } from '../types/request.ts';
import type { FormValues } from '../types/view.ts';
import type { FormDefinition, Reader, Workflows } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';

interface FormsDependencies {
  db: Db;
  clock: Clock;
  log: Logger;
  access: Access;
  callTool: CallTool;
  forms: Record<string, FormDefinition>;
  workflows: Workflows;
  peopleIn: PeopleIn;
}

export interface FormRequest extends Visitor {
  name: string;
  origin: Origin;
}

/** Opens and checks forms with no task: a trigger lasts 3 s. What a form submits becomes a task. */
export class Forms {
  readonly #deps: FormsDependencies;

  constructor(deps: FormsDependencies) {
    this.#deps = deps;
  }

  anyoneMayClick(name: string): boolean {
    return this.#deps.forms[name]?.anyoneMayClick === true;
  }

  open(request: FormRequest, params: Record<string, unknown>): ReturnType<FormDefinition['open']> {
    return this.#withReader(request, (form, reader) => form.open(reader, params));
  }

  submit(
    request: FormRequest,
    values: FormValues,
    state: Record<string, unknown>,
  ): Promise<ReturnType<FormDefinition['submit']>> {
    return this.#withReader(request, async (form, reader) => form.submit(reader, values, state));
  }

  async #withReader<T>(request: FormRequest, use: (form: FormDefinition, reader: Reader) => Promise<T>): Promise<T> {
    const { db, clock, log, access, callTool, forms, workflows, peopleIn } = this.#deps;
    const person = await access.require(request, 'form');
    const form = forms[request.name];
    if (!form) throw new Refusal(messages(person.language).click.gone);
    const traces: TraceRow[] = [];
    const party = {
      person,
      now: clock.now(),
      language: person.language,
      workflows,
      peopleIn,
      taskId: null,
      origin: request.origin,
    };
    const scope = readOnlyScope(callTool, party, {
      log,
      trace: (event) => traces.push(traceRow(request, null, clock.now(), event)),
      note: () => {},
    });
    try {
      return await use(form, scope.hookContext);
    } finally {
      await saveTraces(db, traces);
    }
  }
}
