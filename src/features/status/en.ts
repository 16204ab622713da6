export const statusEn = {
  task: {
    recent: 'Your latest tasks',
    none: 'You have no tasks yet.',
    statusTitle: 'Status',
    statusLine: (version: string, zone: string, open: number) =>
      `Errand ${version} is running. Your zone is ${zone}. Your tasks under way: ${open}.`,
  },
  help: '• `/errand status`  `/errand tasks`  `/errand skills`  ·  settings are in my Home tab',
};
