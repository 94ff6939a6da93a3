import type { z } from 'zod';
import type { Caller } from '../core/proposal.ts';
import type { Operations } from './operations.ts';

/** The `:name` parts of a path. */
type Params<Path extends string> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Record<Name, string> & Params<Tail>
    : Record<Rest, string>
  : unknown;

type RouteRequest<Path extends string = string, Query = unknown, Body = unknown> = {
  params: Params<Path>;
  query: Query;
  body: Body;
  /** `operator` on the control socket, and `api` on the TCP port. */
  caller: Caller;
  /** Aborts when the client goes. */
  signal: AbortSignal;
  operations: Operations;
};

/** Items that are sent as they come, one line of JSON each. */
export type Stream<Item> = AsyncIterable<Item>;

/** One route under /api/v1. The server checks requests by it, and the OpenAPI file is generated from it. */
export type Route<Path extends string = string, Query = unknown, Body = unknown, Result = unknown, Item = unknown> = {
  method: 'get' | 'post' | 'delete';
  /** Such as `/points/:id/history`. */
  path: Path;
  summary: string;
  /** Kept off the TCP port, unless its token is for people and this is a person's word. */
  socketOnly?: true | 'or a person';
  query?: z.ZodType<Query>;
  /** The server takes `user` out of a body first, and puts it in `caller`. */
  body?: z.ZodType<Body>;
  /** For the OpenAPI file, where `handle` checks more than `body` does. */
  documentedBody?: z.ZodType;
  response?: z.ZodType<unknown, Result>;
  /** One item, for a route that answers with a stream. */
  streams?: z.ZodType<unknown, Item>;
  handle(request: RouteRequest<Path, Query, Body>): NoInfer<Result | Stream<Item> | Promise<Result | Stream<Item>>>;
};

/** Gives `handle` the types of the schemas. */
export function route<Path extends string, Query = undefined, Body = undefined, Result = never, Item = never>(
  declared: Route<Path, Query, Body, Result, Item>,
): Route {
  return declared as Route;
}
