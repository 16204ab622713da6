/** Where a long text is, which a row is too small for. */
export interface TextParts {
  id: string;
  count: number;
}
