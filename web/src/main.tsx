import { render } from "preact";
import { begin } from "./state/session";
import { App } from "./ui/frame/App";

begin().then(() => render(<App />, document.body));
