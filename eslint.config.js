import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

export default defineConfig({
  files: ["service/**/*.js"],
  extends: [js.configs.recommended],
  languageOptions: { globals: globals.browser },
  rules: {
    eqeqeq: ["error", "always", { null: "ignore" }],
    "no-unused-vars": ["error", { ignoreRestSiblings: true }],
    "no-var": "error",
    "prefer-const": ["error", { destructuring: "all" }],
  },
});
