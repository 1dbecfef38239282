/** The oldest browsers that the pages and the SDK run in. */
export const target = ["chrome100", "firefox115", "safari15.4"];
