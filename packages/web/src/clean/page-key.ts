/** Equal for URLs of one page. A fragment names a place within it, unless it is a route such as `#/a` or `#!a`. */
export function pageKey(url: string): string {
  const normal = URL.canParse(url) ? new URL(url).href : url;
  const hash = normal.indexOf("#");
  return hash < 0 || /^#[/!]/.test(normal.slice(hash)) ? normal : normal.slice(0, hash);
}

/** Looser, for listings: a page is the same over http and https, with a final slash or tracking parameters or without. */
export function listingKey(url: string): string {
  const key = pageKey(url);
  if (!URL.canParse(key)) return key;
  const { host, pathname, searchParams, hash } = new URL(key);
  const parameters = [...searchParams].filter(([name]) => !name.startsWith("utm_"));
  return JSON.stringify([host, pathname.replace(/\/$/, ""), parameters, hash]);
}

/** What follows the `#`, if it names a place within the page. */
export function fragmentOf(url: string): string | undefined {
  return /^[^#]*#(?![/!])(.+)/s.exec(url)?.[1];
}
