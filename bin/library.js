try {
  module.exports = require("../dist/index.js");
} catch (error) {
  throw require("./not-built.js")(error);
}
