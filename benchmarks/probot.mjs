// The peer for intake: Probot's own server, with a handler that does nothing.
import { run } from "probot";

await run((app) => app.on("pull_request", async () => {}));
