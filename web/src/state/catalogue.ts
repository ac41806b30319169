import { computed, signal } from "@preact/signals";
import { Client } from "../solver/client";
import type { CatalogueEntry } from "../solver/protocol";
import { sheet } from "./current";

export const catalogue = signal<CatalogueEntry[]>([]);

/** The catalogue's page on the game on show, if that is asked by its name. */
export const entry = computed(() => {
  const { source } = sheet.value;
  return catalogue.value.find(({ name }) => "name" in source && name === source.name);
});

let asked = false;

/** Asks for the catalogue when it is first wanted, so that it delays no first answer. */
export async function wantCatalogue() {
  if (asked) return;
  asked = true;
  const client = new Client();
  const reply = await client.ask<"catalogue">({ ask: "catalogue" });
  client.stop();
  if (reply && "answer" in reply) catalogue.value = reply.answer.games;
  else asked = false;
}
