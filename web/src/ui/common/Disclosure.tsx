import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  open?: boolean;
  children: ComponentChildren;
}

export function Disclosure({ title, open, children }: Props) {
  return (
    <details class="disclosure" open={open}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}
