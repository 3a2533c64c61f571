import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["page/*.js"],
    languageOptions: { globals: globals.browser },
    // A game's names must stay text.
    rules: {
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
  { files: ["{benches,tests}/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
