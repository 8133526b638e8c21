import {
  Bell,
  Box,
  Boxes,
  Cable,
  Database,
  FileCode,
  FileStack,
  Globe,
  HardDrive,
  KeyRound,
  Lightbulb,
  Link2,
  type LucideIcon,
  MapPin,
  Network,
  Router,
  Server,
  Shield,
  Split,
  Waypoints,
} from "lucide-react";

const OTHER: [LucideIcon, string] = [Box, "#64748b"];
const KINDS: Record<string, [LucideIcon, string]> = {
  server: [Server, "#2563eb"],
  group: [Boxes, "#4f46e5"],
  template: [FileStack, "#7c3aed"],
  placement: [MapPin, "#6366f1"],
  network: [Network, "#0d9488"],
  subnet: [Waypoints, "#0d9488"],
  port: [Cable, "#0891b2"],
  router: [Router, "#059669"],
  address: [Globe, "#16a34a"],
  balancer: [Split, "#0284c7"],
  firewall: [Shield, "#be185d"],
  secret: [KeyRound, "#a16207"],
  storage: [HardDrive, "#d97706"],
  database: [Database, "#b45309"],
  software: [FileCode, "#9333ea"],
  signal: [Bell, "#c026d3"],
  idea: [Lightbulb, "#64748b"],
  link: [Link2, "#64748b"],
};

export function lookOf(category: string) {
  const [Icon, colour] = KINDS[category] ?? OTHER;
  return { Icon, colour };
}

/** Plain values, not CSS variables, so that an exported picture carries them. */
export const THEMES = {
  light: {
    ground: "#f8f7f5",
    card: "#ffffff",
    border: "#d4d1cb",
    text: "#1c1917",
    faint: "#5c636b",
    line: "#8b909a",
    accent: "#c2410c",
  },
  dark: {
    ground: "#1b1b1e",
    card: "#2a2a2e",
    border: "#4a4a52",
    text: "#f4f4f5",
    faint: "#a6abb3",
    line: "#7d828c",
    accent: "#fb923c",
  },
};
export type Theme = typeof THEMES.light;

export const BADGES: Record<string, string> = {
  error: "#dc2626",
  warning: "#a16207",
  failed: "#dc2626",
  in_progress: "#2563eb",
  complete: "#047857",
  rehearsed: "#7e22ce",
  paused: "#a16207",
  added: "#047857",
  removed: "#dc2626",
  replaced: "#c2410c",
  renamed: "#7e22ce",
  changed: "#2563eb",
};

export const shortType = (type: string) =>
  type.includes("::")
    ? type.split("::").slice(-2).join(" ")
    : (type.split("/").at(-1) ?? type).replace(/^(\w+\.)+nodes\.((network|Storage)\.)?/, "");

const BANDS = ["#be185d", "#0f766e", "#6d28d9", "#b45309", "#1d4ed8", "#4d7c0f"];
/** The same for a name wherever it is drawn. */
export const bandColour = (name: string) =>
  BANDS[[...name].reduce((sum, own) => sum + (own.codePointAt(0) ?? 0), 0) % BANDS.length];
