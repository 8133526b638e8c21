import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "@mantine/spotlight/styles.css";
import "@xyflow/react/dist/base.css";
import "./app.css";
import { type CSSVariablesResolver, createTheme, MantineProvider } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { setNonce } from "get-nonce";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Route, Routes } from "react-router";
import { queries } from "./api/queries";
import { DeploymentPage } from "./deploy/DeploymentPage";
import { EditorPage } from "./editor/EditorPage";
import { Audit } from "./pages/Audit";
import { Deployments } from "./pages/Deployments";
import { Designs } from "./pages/Designs";
import { Frame } from "./pages/Frame";
import { Reviews } from "./pages/Reviews";
import { Targets } from "./pages/Targets";
import { ComparePage } from "./review/ComparePage";
import { RequestPage } from "./review/RequestPage";
import { Settings } from "./settings/Settings";
import { STYLE_NONCE } from "./ui/nonce";

setNonce(STYLE_NONCE); // for the style that locks the page behind a dialog

const closable = { defaultProps: { closeButtonProps: { "aria-label": "Close" } } };
const theme = createTheme({
  fontFamily: "Inter, system-ui, sans-serif",
  primaryColor: "ember",
  primaryShade: 7,
  defaultRadius: "md",
  respectReducedMotion: true,
  colors: {
    // biome-ignore format: one ramp
    ember: ["#fff7ed", "#ffedd5", "#fed7aa", "#fdba74", "#fb923c", "#f97316", "#ea580c", "#c2410c", "#9a3412", "#7c2d12"],
  },
  components: { Modal: closable, Drawer: closable, Notification: closable },
});

// The library's own greys and reds are too faint to read.
const readable: CSSVariablesResolver = () => ({
  variables: {},
  light: { "--mantine-color-dimmed": "#5c636b", "--mantine-color-error": "#b91c1c" },
  dark: { "--mantine-color-dimmed": "#a6abb3", "--mantine-color-error": "#fca5a5" },
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <BrowserRouter>
      <MantineProvider
        theme={theme}
        defaultColorScheme="auto"
        cssVariablesResolver={readable}
        getStyleNonce={() => STYLE_NONCE}
      >
        <ModalsProvider>
          <Notifications position="bottom-left" />
          <Routes>
            <Route path="designs/:id" element={<EditorPage />} />
            <Route path="deployments/:id" element={<DeploymentPage />} />
            <Route path="reviews/:id" element={<RequestPage />} />
            <Route path="compare/:design/:old/:now" element={<ComparePage />} />
            <Route element={<Frame />}>
              <Route path="reviews" element={<Reviews />} />
              <Route path="audit" element={<Audit />} />
              <Route path="deployments" element={<Deployments />} />
              <Route path="targets" element={<Targets />} />
              <Route path="settings" element={<Settings />} />
              <Route path="*" element={<Designs />} />
            </Route>
          </Routes>
        </ModalsProvider>
      </MantineProvider>
    </BrowserRouter>
  </QueryClientProvider>,
);
