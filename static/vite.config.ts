import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/",
  build: {
    manifest: "manifest.json",
    // An older target rewrites light-dark() into variables that nothing sets.
    cssTarget: "chrome123",
    chunkSizeWarningLimit: 2000,
    assetsInlineLimit: 0,
    rolldownOptions: { input: "src/main.tsx", checks: { moduleLevelDirective: false } },
  },
});
