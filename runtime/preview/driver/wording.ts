/** What a target asks for. `name` and `selector` may be the same words, and are then tried in turn. */
export interface Wanted {
  role?: string;
  name?: string;
  selector?: string;
  /** What matches `selector` must hold this text. */
  holding?: string;
}

const ROLES =
  'button|link|(?:text|search|combo|check)box|radio|switch|slider|spinbutton|tab|option|menuitem|heading';
const QUOTED = String.raw`(?<quote>["'])(?<name>.*)\k<quote>`;

/** As the outline writes a control, and then as models know them from Playwright. */
const FORMS = [
  String.raw`(?<role>\w+)? ?${QUOTED}`,
  String.raw`(?:role=(?<role>\w+))\[name=${QUOTED}\]`,
  String.raw`(?:page\.)?getByRole\(["'](?<role>\w+)["'], *\{ *name: *${QUOTED}[^"']*\)`,
  String.raw`(?:page\.)?getBy(?:Text|Label|Placeholder)\(${QUOTED}[^"']*\)`,
  String.raw`(?:text|label|name|placeholder)=(?<quote>["']?)(?<name>.*)\k<quote>`,
  String.raw`(?<selector>.*):(?:has-text|text|contains)\((?<quote>["'])(?<holding>.*)\k<quote>\)`,
  String.raw`css=(?<selector>.*)`,
  String.raw`(?<role>${ROLES}):? (?<name>.*)`,
].map((form) => new RegExp(`^${form}$`, 's'));

/** The ways to read a target, the likeliest first. */
export function readingsOf(target: string): Wanted[] {
  const groups = FORMS.map((form) => form.exec(target)?.groups).find(Boolean);
  const literal = { name: target, selector: target };
  if (!groups) return [literal];
  const { role, name, selector, holding } = groups;
  return [literal, { role, name, selector: selector === '' ? '*' : selector, holding }];
}
