import { openings } from "../../state/current";
import { t } from "../../state/preferences";
import { run } from "../../state/questions";
import { Questions } from "../questions/Questions";
import { Rules } from "../rules/Rules";
import { Header } from "./Header";
import { Notices } from "./Notices";
import { Split } from "./Split";

// Caught on the way down, before the editor or a form can take the key.
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    run();
  },
  { capture: true },
);

export function App() {
  return (
    <>
      <Header />
      <Notices />
      <Split left={<Rules key={openings.value} />} right={<Questions />} />
      <footer class="footer">
        <span>{t().privacy}</span>
        <a href="licences.txt">{t().licences}</a>
      </footer>
    </>
  );
}
