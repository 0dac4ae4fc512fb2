// Converts lines of pinyin with libime's decoder, for the benchmark `sentences`.
//
// Its arguments are a dictionary in libime's text form, a model that libime_slm_build_binary made,
// and the file of lines. It prints the best reading of each line, and last the seconds that
// converting them took. Loading is not timed.

#include <chrono>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <libime/core/languagemodel.h>
#include <libime/core/lattice.h>
#include <libime/pinyin/pinyindecoder.h>
#include <libime/pinyin/pinyindictionary.h>
#include <libime/pinyin/pinyinencoder.h>

int main(int argc, char **argv) {
    if (argc != 4) {
        std::cerr << "expected DICTIONARY MODEL LINES\n";
        return 2;
    }
    libime::PinyinDictionary dictionary;
    dictionary.load(libime::PinyinDictionary::SystemDict, argv[1], libime::PinyinDictFormat::Text);
    const libime::LanguageModel model(argv[2]);
    const libime::PinyinDecoder decoder(&dictionary, &model);

    std::vector<std::string> lines;
    std::ifstream file(argv[3]);
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line);
    }

    std::string readings;
    const auto start = std::chrono::steady_clock::now();
    for (const std::string &line : lines) {
        // `Inner` lets `xian` be read as two syllables too, as we do.
        const auto graph = libime::PinyinEncoder::parseUserPinyin(line, libime::PinyinFuzzyFlag::Inner);
        libime::Lattice lattice;
        decoder.decode(lattice, graph, 1, model.beginState());
        if (lattice.sentenceSize() > 0) {
            readings += lattice.sentence(0).toString();
        }
        readings += '\n';
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::cout << readings << seconds.count() << '\n';
    return 0;
}
