import { beforeEach, expect, test } from '@jest/globals';
import type { TodoQuery } from '../../servers/todos/contract/tools.ts';
import { TodosSession } from './todos-session.ts';

const owner = new TodosSession();

beforeEach(async () => {
  await owner.call('add', {
    todos: [
      { title: 'Someday', tags: ['Équipe'] },
      { title: 'Today', due: '2026-10-19', priority: 'low' },
      { title: 'Today urgent', due: '2026-10-19', priority: 'high', tags: ['work'] },
      { title: '写周报 ＰＲ 100%', due: '2026-10-19T22:30:00Z' },
      { title: 'Late', due: '2026-10-19T07:00:00+02:00' },
      { title: 'Finished', due: '2026-10-01', status: 'done' },
    ],
  });
});

test.each<[TodoQuery, number[]]>([
  [{}, [5, 3, 2, 4, 1]],
  [{ status: 'done' }, [6]],
  [{ overdue: true }, [5]],
  [{ overdue: false }, [3, 2, 4, 1]],
  [{ dated: false }, [1]],
  [{ dueFrom: '2026-10-19', dueTo: '2026-10-19' }, [5, 3, 2]],
  [{ dueFrom: '2026-10-20' }, [4]],
  [{ priority: 'high' }, [3]],
  [{ tag: 'WORK' }, [3]],
  [{ tag: 'équipe' }, [1]],
  [{ tag: 'wor' }, []],
  [{ words: ' URGENT\ttoday ' }, [3]],
  [{ words: 'pr 周报' }, [4]],
  [{ words: '%' }, [4]],
  [{ anyWord: ['late', 'Some', ''] }, [5, 1]],
  [{ anyWord: [] }, []],
  [{ paused: true }, []],
  [{ numbers: [6, 1, 99] }, [6, 1]],
])('the filter %j finds %j', async (filter, numbers) => {
  const { todos, total } = await owner.call('list', { filter });
  expect(todos.map((todo) => todo.number)).toEqual(numbers);
  expect(total).toBe(numbers.length);
});

test('a whole day is overdue only once it is over', async () => {
  owner.at('2026-10-19T23:59:59+02:00');
  expect(await owner.titles({ overdue: true })).toEqual(['Late']);
  owner.at('2026-10-20T00:00:00+02:00');
  expect(await owner.titles({ overdue: true })).toEqual(['Late', 'Today urgent', 'Today']);
});

test('pages are counted up to a cap', async () => {
  const page = await owner.call('list', { offset: 1, limit: 2, countUpTo: 4 });
  expect(page).toMatchObject({ todos: [{ number: 3 }, { number: 2 }], total: 4, uncounted: true });
  expect(await owner.call('list', { offset: 9, countUpTo: 5 })).toEqual({ todos: [], total: 5, uncounted: false });
});

test('finished to-dos come latest first, and deleted ones never', async () => {
  owner.at('2026-10-19T09:00:00+02:00');
  await owner.call('complete', { numbers: [1] });
  expect(await owner.titles({ status: 'done' })).toEqual(['Someday', 'Finished']);
  await owner.call('delete', { numbers: [1], confirm: true });
  expect(await owner.titles({ numbers: [1, 6] })).toEqual(['Finished']);
});

test('a whole day on a shared list is that day for a reader in any zone', async () => {
  await owner.call('add', { list: 'CTEAM', todos: [{ title: 'Ship', due: '2026-10-20' }] }, { channel: 'CTEAM' });
  const filter = { dueFrom: '2026-10-20', dueTo: '2026-10-20' };
  expect((await owner.call('list', { list: 'CTEAM', filter }, { channel: 'CTEAM', zone: 'Asia/Tokyo' })).total).toBe(1);
});
