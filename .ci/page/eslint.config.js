import js from "@eslint/js";

const writesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  js.configs.recommended,
  {
    rules: {
      // The type check knows the browser's names.
      "no-undef": "off",
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...writesMarkup.map((property) => ({ property, message: "Names must stay text." })),
      ],
    },
  },
];
