// Takes the place of the MCP SDK's platform module in the bundles. The original loads Ajv at start-up, and the SDK
// needs that only to validate the answer to an elicitation, which neither server makes.
export const { process } = globalThis;

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error("This bundle has no JSON Schema validator. Remove the sdk-shims alias from the build.");
  }
}
