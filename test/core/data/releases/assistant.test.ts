import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { everything } from '../../../support/bot.ts';
import { type ModelServer, startModelServer } from '../../../support/model-server.ts';
import { forEachRelease } from './open-release.ts';
import { ANN, BOB, CY, offering, presses, signsIn, startDesk, workplace } from './workplace.ts';

let model: ModelServer;
let desk: Awaited<ReturnType<typeof startDesk>>;
beforeAll(async () => {
  [model, desk] = [await startModelServer(), await startDesk()];
});
afterEach(() => model.verify());
afterAll(() => Promise.all([model.close(), desk?.close()]));

forEachRelease(
  '0.2.0',
  (opened) => {
    test('an agent’s write is made once on approval, and its model has the whole conversation', async () => {
      const { person, closed } = opened.bot;
      model.will({ expect: /find oldest.*the scanner one instead.*close scanner/s, text: 'That ticket is gone.' });
      expect(await presses(person(CY), 'Approve', 'scanner')).toMatch(/is gone.*What was changed:\s+• tickets\.close/s);
      expect(closed).toEqual(['scanner']);
    });

    test('a login is still good, and is its owner’s alone', async () => {
      const { person } = opened.bot;
      const grants = desk.authority.grants.length;
      expect((await person(ANN).runs('/errand tool desk.echo {}')).shows).toContain('echo got');
      expect(desk.authority.grants).toHaveLength(grants);
      expect((await person(CY).runs('/errand tool desk.echo {}')).shows).toContain('sign in');
    });

    test('a task that waits for a sign-in goes on after it', async () => {
      expect(await signsIn(opened.bot.person(BOB))).toContain('echo got');
    });

    test('a review’s figures are still traced: a changed one is caught, and the true one is published', async () => {
      const ann = opened.bot.person(ANN);
      const preview = offering(ann, 'Publish');
      const replies = async (text: string) => everything(await ann.answersTo(() => ann.replies(preview, text)));
      expect(await replies('replace "0.7568" with "0.9568"')).toMatch(/⚠️.*0\.9568/s);
      await replies('roll back');
      expect(await presses(ann, 'Publish')).toContain('Published');
    });

    test('uploaded runs are still reported', async () => {
      const ann = opened.bot.person(ANN);
      model.will('Nothing to add.');
      const report = everything(await ann.answersTo(() => ann.runs('/errand report attention vs baseline')));
      expect(report).toMatch(/attention: AUC is 0\.75% higher than in baseline/);
    });
  },
  () => ({ env: model.env(), setup: workplace(desk.config) }),
);
