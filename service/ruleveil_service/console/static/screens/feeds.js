import { feedBadge, DELETION_WARNING } from "../feeds/standing.js";
import { editFeed } from "../feeds/feed-form.js";
import { button, heading, link } from "../kit/controls.js";
import { fill, go } from "../kit/dom.js";
import { empty } from "../kit/feedback.js";
import { listed } from "../kit/format.js";
import { listing } from "../kit/listing.js";

/** @import { Context } from "../types.js" */

/** @param {Context} context */
export async function feedsScreen({ view, signal }) {
  async function add() {
    const feed = await editFeed();
    if (feed) go(`/feeds/${feed.id}`);
  }
  const feeds = await listing({
    path: "/v1/feeds",
    signal,
    columns: {
      Source: ({ id, source }) => link(source, `/feeds/${id}`),
      For: ({ recipients }) => listed(recipients.map(({ name }) => name)),
      State: feedBadge,
    },
    deletion: ({ source }) => ({ name: `the feed from ${source}`, warning: DELETION_WARNING }),
    whenEmpty: empty(
      "No feeds yet",
      "You need a source from your operator, and a recipient who has a policy and a destination.",
    ),
  });
  const about =
    "A feed watches a folder or a bucket, and delivers a copy of each new file to its recipients.";
  fill(view, heading("Feeds", about, button("New feed", add)), feeds);
}
