// The sources and destinations that the operator has given the owner.

import { getAll } from "../kit/api.js";
import { asChoices, field, select } from "../kit/controls.js";

/** @import { Recipient, Schemas } from "../types.js" */

/**
 * The names of the locations of this kind that no other feed or recipient has, or has had releases in.
 * @param {Schemas["Location"]["kind"]} kind
 * @param {string} [user] The id of a feed or a recipient.
 */
export async function freeLocations(kind, user) {
  const locations = await getAll("/v1/locations");
  return locations
    .filter(
      (each) => each.kind === kind && [each.used_by, each.delivered_to].every((id) => !id || id === user),
    )
    .map(({ name }) => name)
    .sort();
}

/**
 * A recipient's destination, for their form. There is no field if there is nothing to choose.
 * @param {Recipient} [recipient]
 */
export async function destinationField(recipient) {
  const names = await freeLocations("destination", recipient?.id);
  const menu = select([["", "None: by download or URL"], ...asChoices(names)], recipient?.destination ?? "");
  const hint = "The folder or bucket that their files are delivered to. Your operator sets these up.";
  return { field: names.length > 0 && field("Destination", menu, hint), value: () => menu.value || null };
}
