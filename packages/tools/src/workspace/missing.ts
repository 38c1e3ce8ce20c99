import { type Failure, failure } from "@understudy/base";

export const notFound = (path: string): Failure =>
  failure("not_found", `${path} does not exist. Use Glob to find the right path.`);

export const workspaceGone = (): Failure =>
  failure("workspace_gone", "The workspace folder no longer exists. Stop and report that.");
