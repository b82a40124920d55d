import { render } from "preact";
import { App } from "./app";
import { takeKeyFromUrl } from "./data/api";
import { connect } from "./data/connection";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/frame.css";
import "./styles/attention.css";
import "./styles/columns.css";
import "./styles/dialogs.css";
import "./styles/entries.css";
import "./styles/item.css";
import "./styles/mail.css";
import "./styles/review.css";
import "./styles/diff.css";

void takeKeyFromUrl().then(() => {
  connect();
  render(<App />, document.getElementById("app") as HTMLElement);
});
