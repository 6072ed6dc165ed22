// Follows server-sent events, which only say that something has changed.

const RETRY_MS = 5000;

/** `onNews` gets each event's mark, and is called with none when the stream breaks. */
export function follow(address, onNews) {
  let source, retry;

  function disconnect() {
    clearTimeout(retry);
    source?.close();
  }

  function connect() {
    disconnect();
    // A browser opens only six connections to a host, so a hidden tab gives its own up.
    if (document.hidden) return;
    source = new EventSource(address);
    source.onmessage = (event) => onNews(event.data);
    source.onerror = () => {
      // After a proxy's error page, the browser does not try again by itself.
      if (source.readyState === EventSource.CLOSED) retry = setTimeout(connect, RETRY_MS);
      onNews();
    };
  }

  function onVisibility() {
    connect();
    if (document.hidden) onNews();
  }

  document.addEventListener("visibilitychange", onVisibility);
  connect();
  return {
    address,
    isOpen: () => source?.readyState === EventSource.OPEN,
    close() {
      document.removeEventListener("visibilitychange", onVisibility);
      disconnect();
    },
  };
}
