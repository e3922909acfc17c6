// A library that most runs never need. Its caller is synchronous, so import() cannot put off loading it.
/* eslint-disable @typescript-eslint/no-require-imports */
exports.re2js = () => require('re2js');
