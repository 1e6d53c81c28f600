#ifndef TRI_REDUCE_PIPELINE_INPUT_DOCUMENTS_H
#define TRI_REDUCE_PIPELINE_INPUT_DOCUMENTS_H

#include "pipeline/input/logs/Bounds.h"
#include "support/Decode.h"

#include <memory>
#include <optional>

namespace trireduce {

/// A file, or a member of an archive, without its compression.
struct Document {
  /// The file's path, and for a member its path within, as in `a.zip/b.log`.
  std::string name;
  /// The folder that holds the file.
  std::string folder;
  /// It yields an error where the archive is damaged, or passes a limit.
  ByteSource bytes;
  bool isMember = false;
};

/// Streams the documents of one file, which may be compressed, an archive, or
/// those within each other. Nothing is written to disk.
class DocumentReader {
public:
  /// `-` is stdin. At most `maxBytes` are unpacked.
  static Expected<DocumentReader>
  open(StringRef path, size_t maxBytes = logs::maxUnpackedBytes);
  DocumentReader(DocumentReader &&) noexcept;
  DocumentReader &operator=(DocumentReader &&) noexcept;
  ~DocumentReader();

  /// Returns the next document, which can be read until this is called again.
  /// A part that cannot be unpacked is a document too, whose bytes say why.
  /// There is always at least one.
  std::optional<Document> next();

private:
  class Level;
  struct State;
  explicit DocumentReader(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_DOCUMENTS_H
