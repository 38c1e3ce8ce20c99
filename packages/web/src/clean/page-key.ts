/** Equal for URLs of one page. A fragment names a place within it, unless it is a route such as `#/a` or `#!a`. */
export function pageKey(url: string): string {
  const normal = URL.canParse(url) ? new URL(url).href : url;
  const hash = normal.indexOf("#");
  return hash < 0 || /^#[/!]/.test(normal.slice(hash)) ? normal : normal.slice(0, hash);
}
