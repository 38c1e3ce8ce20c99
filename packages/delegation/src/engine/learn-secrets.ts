import { watchProjectSecrets } from "@understudy/tools";
import { pathPolicyFor, repositoryAround } from "../job/path-policy.js";
import type { JobRecord } from "../records/record.js";
import { pathWithin } from "./select-workspace.js";
import type { Services } from "./services.js";

/** Another process may have run the job. This one must know the workspace's secret values before it shows a diff. */
export function learnSecretsOf({ head }: JobRecord, { options, redactor, env, rootPinned }: Services): Promise<void> {
  const { workspace } = head.contract;
  const base = pathWithin(head.root, workspace) ?? "";
  const paths = pathPolicyFor(head.contract, base, options.tools);
  const enclosing = repositoryAround(workspace, base, { rootPinned, env, options: options.tools });
  return watchProjectSecrets(workspace, { paths, enclosing, redactor, env }).catchUp();
}
