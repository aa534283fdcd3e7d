import "@fontsource-variable/inter";
import "./styles/theme.css";
import "./styles/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { start } from "./state/opening";
import { Page } from "./views/frame/Page";

start();

createRoot(document.getElementById("page") as HTMLElement).render(
  <StrictMode>
    <Page />
  </StrictMode>,
);
