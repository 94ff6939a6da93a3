/** What was answered to requests that bring their own id, so that a repeated one is not carried out again. */
export type Replies = {
  readReply(kind: string, id: string): Promise<object | undefined>;
  saveReply(kind: string, id: string, reply: object): Promise<void>;
};
