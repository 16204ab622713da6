declare module '../../../src/core/database/schema.ts' {
  interface Schema {
    experimentUploads: {
      workspace: string;
      place: string;
      file: string;
      person: string;
      /** In the `experiments` server's own form. */
      runs: unknown[];
      uploadedAt: Date;
    };
    experimentReports: { workspace: string; place: string; project: string; reportedAt: Date };
  }
}
