export const NPM_OPTIONS = `s|silent q|quiet loglevel= prefix|C= if-present ignore-scripts w|workspace= workspaces|ws
  include-workspace-root v|version y|yes D|save-dev P|save-prod O|save-optional save-peer save-exact|E save|S no-save
  no-package-lock package-lock-only frozen-lockfile recursive production omit= include= os= cpu= libc= g|global f|force legacy-peer-deps no-audit
  no-fund no-progress no-color audit=? fund=? progress=? verbose prefer-offline offline depth= a|all json`;
