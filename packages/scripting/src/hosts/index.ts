// For a host that another package builds.
export { post, serveJobs, transport } from './channel.ts';
export { runToTheEnd } from './loose-ends.ts';
