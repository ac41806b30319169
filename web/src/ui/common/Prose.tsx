/** Text in which backticks mark code. Nothing else in it is markup. */
export function Prose({ text }: { text: string }) {
  return <>{text.split("`").map((piece, i) => (i % 2 ? <code key={i}>{piece}</code> : piece))}</>;
}
