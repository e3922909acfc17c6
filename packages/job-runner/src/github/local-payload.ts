import type { Checkout } from '@terminator-kit/workspace';

/** What git writes for a commit that does not exist, as before a branch's first push. */
const NO_COMMIT = '0'.repeat(40);

/** The part of an event's payload that the checkout can tell: as if its last commit were pushed, or proposed. */
export function localPayload(
  event: string,
  checkout: Checkout,
  server: string,
  actor: string,
): Record<string, unknown> {
  const { sha, ref, defaultBranch, defaultSha, repository: fullName } = checkout;
  const [login = '', name = ''] = fullName.split('/');
  const url = fullName && `${server}/${fullName}`;
  const repository = {
    name,
    full_name: fullName,
    owner: { login },
    default_branch: defaultBranch,
    html_url: url,
    clone_url: url && `${url}.git`,
  };
  const common = { repository, sender: { login: actor } };
  const shortRef = ref.replace(/^refs\/[^/]+\//, '');
  const { parent, tree, message, timestamp, ...author } = checkout.commit;
  switch (event) {
    case 'workflow_dispatch':
      return { ...common, ref };
    case 'push': {
      const commit = {
        id: sha,
        tree_id: tree,
        message,
        timestamp,
        author,
        url: url && `${url}/commit/${sha}`,
      };
      const pushed = { before: parent || NO_COMMIT, after: sha, head_commit: commit, commits: [commit] };
      return { ...common, ...pushed, ref, pusher: { name: actor }, deleted: false, forced: false };
    }
    case 'pull_request':
    case 'pull_request_target': {
      const head = { ref: shortRef, sha, repo: repository };
      const base = { ref: defaultBranch, sha: defaultSha, repo: repository };
      const title = message.split('\n', 1)[0];
      const state = { state: 'open', draft: false, merged: false, labels: [] };
      return {
        ...common,
        action: 'opened',
        pull_request: { head, base, title, user: common.sender, ...state },
      };
    }
    case 'release':
      return { ...common, ...(ref.startsWith('refs/tags/') && { release: { tag_name: shortRef } }) };
    default:
      return common;
  }
}
