module.exports = {
  hooks: {
    // Both fields mean something only inside this repository, and name packages that are never published.
    beforePacking: ({ devDependencies: _devDependencies, scripts: _scripts, ...published }) => published,
  },
};
