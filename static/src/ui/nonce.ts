/** The content security policy allows only the style elements that carry it. */
export const STYLE_NONCE =
  document.querySelector<HTMLElement>("meta[name=style-nonce]")?.nonce ?? "";
