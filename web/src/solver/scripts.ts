/** A worker made from a blob needs no request, and is bound by the page's security policy. */
export function scriptUrl(source: string): string {
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}
