// Libraries that most runs never need. Their callers are synchronous, so import() cannot put off loading them.
/* eslint-disable @typescript-eslint/no-require-imports */
exports.liquidjs = () => require('liquidjs');
exports.tinyglobby = () => require('tinyglobby');
