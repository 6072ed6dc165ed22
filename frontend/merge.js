export { getChunks, getOriginalDoc, unifiedMergeView } from "@codemirror/merge";
