import { type FindTool, Refusal, type Tool } from '../../index.ts';
import { holds } from '../../lib/conditions.ts';
import { placeholdersIn, solePlaceholder } from '../../lib/text/placeholders.ts';
import type { Runbook, RunbookCall, RunbookFault } from './definition.ts';
import { argumentProblem, argumentsFor, callsIn, type ParamSchema, problemWith, schemasOf } from './params.ts';
import { describeFault } from './settings.ts';
import { messages } from './wording.ts';

/** Holds each runbook against the schemas of its tools. One whose server has not listed them yet is checked when it does. */
export function checkRunbook(runbook: Runbook, findTool: FindTool): string[] {
  const known = (name: string): Tool | undefined => {
    const tool = findTool(name);
    return tool === 'unlisted' ? undefined : tool;
  };
  const schemas = schemasOf(runbook, known);
  const faults = callsIn(runbook).flatMap(({ call, keys }): RunbookFault[] => {
    const tool = findTool(call.tool);
    if (!tool)
      return [
        {
          keys: [...keys, 'tool'],
          message: `is ${call.tool}, and there is no such tool. "errand doctor" and "/errand tools" show the servers`,
        },
      ];
    const isSure = !runbook.steps[Number(keys[1])]?.when;
    return tool === 'unlisted'
      ? []
      : faultsOfCall(call, tool, isSure ? schemas : {}).map((fault) => ({ ...fault, keys: [...keys, ...fault.keys] }));
  });
  return [...faults, ...faultsOfValues(runbook, schemas)].map((fault) => describeFault(runbook, fault));
}

export function refuseIfFaulty(runbook: Runbook, findTool: FindTool): void {
  const faults = checkRunbook(runbook, findTool);
  if (faults.length > 0) throw new Refusal(faults.join('\n'));
}

function faultsOfCall(call: RunbookCall, tool: Tool, schemas: Record<string, ParamSchema>): RunbookFault[] {
  const { properties = {}, required = [], additionalProperties } = tool.inputSchema;
  const takes = Object.keys(properties).filter((name) => name !== 'confirm');
  const lacking = required.filter((name) => name !== 'confirm' && !Object.hasOwn(call.args, name));
  const ofArguments = Object.entries(call.args).flatMap(([name, written]): RunbookFault[] => {
    const keys = ['args', name];
    if (!takes.includes(name)) {
      const takesAny = additionalProperties === undefined ? takes.length === 0 : additionalProperties !== false;
      return takesAny
        ? []
        : [{ keys, message: `is no argument of ${tool.name}, which takes ${takes.join(', ') || 'none'}` }];
    }
    // What a parameter is known to be able to hold must fit too.
    const param = schemas[solePlaceholder(written) ?? ''];
    const samples = param
      ? [...(param.enum ?? []), param.default].filter((value) => value !== undefined)
      : placeholdersIn(written).length > 0
        ? []
        : [undefined];
    const problems = samples.flatMap((sample) => {
      const value = argumentsFor({ ...call, args: { [name]: written } }, tool, () => sample)[name];
      const problem = argumentProblem(tool, name, value);
      return problem
        ? [
            {
              keys,
              message: `${param ? 'can be' : 'is'} ${JSON.stringify(value)}, which ${tool.name} refuses: ${problem.replace(/\.$/, '')}`,
            },
          ]
        : [];
    });
    return problems.slice(0, 1);
  });
  return [
    ...ofArguments,
    ...lacking.map((name) => ({ keys: ['args'], message: `lacks ${name}, which ${tool.name} requires` })),
  ];
}

/** A default that its own parameter refuses; and a condition that no value can meet, which would leave a rule unused. */
function faultsOfValues({ approvals, steps }: Runbook, schemas: Record<string, ParamSchema>): RunbookFault[] {
  const ofDefaults = Object.entries(schemas).flatMap(([name, schema]): RunbookFault[] => {
    const problem =
      schema.default === undefined ? null : problemWith(schema, schema.default, messages('en').runbooks.must);
    return problem ? [{ keys: ['params', name, 'default'], message: problem }] : [];
  });
  const conditions = Object.entries({ approvals, steps }).flatMap(([key, all]) =>
    all.map(({ when = {} }, index) => ({ keys: [key, index, 'when'], when })),
  );
  const ofConditions = conditions.flatMap(({ keys, when }) =>
    Object.entries(when).flatMap(([name, test]): RunbookFault[] => {
      const asking = steps.find(({ id }) => name === `steps.${id}.answer`);
      const choices = asking && 'ask' in asking ? asking.choices : schemas[name]?.enum;
      const unmet =
        choices && [test].flat().find((one) => !choices.some((choice) => holds({ [name]: one }, () => choice)));
      return unmet === undefined
        ? []
        : [
            {
              keys: [...keys, name],
              message: `asks for ${JSON.stringify(unmet)}, but ${name} is one of ${choices?.join(', ')}`,
            },
          ];
    }),
  );
  return [...ofDefaults, ...ofConditions];
}
